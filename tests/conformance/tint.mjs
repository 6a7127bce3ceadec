// Validates with Tint each WGSL file that is listed on standard input. The argument is the directory in which npm
// installed Dawn.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const { create } = await import(pathToFileURL(createRequire(`${process.argv[2]}/`).resolve('webgpu')));
const gpu = create(['backend=null']);
const device = await (await gpu.requestAdapter()).requestDevice();
let acceptedCount = 0;
for (const file of fs.readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
    device.pushErrorScope('validation');
    device.createShaderModule({ code: fs.readFileSync(file, 'utf8') });
    const error = await device.popErrorScope();
    if (error) console.log(`${file}: ${error.message}`);
    else ++acceptedCount;
}
console.log(`Tint accepted ${acceptedCount}.`);
// Dawn would keep Node alive.
process.exit(0);
