// Draws a point-lit letter F. Every offset, binding and vertex format comes from lampc's header.
import {
    materials_point_light_Uniforms as viewUniforms,
    materials_point_light_Uniforms_defaults as defaultUniforms,
    materials_point_light_Uniforms_wgsl_binding as uniformsBinding,
    materials_point_light_Uniforms_wgsl_group as uniformsGroup,
    materials_point_light_wgsl_attributes as attributes,
    materials_point_light_wgsl_bind_groups as bindGroups,
} from "./out/point_light.js";

const eyeDistance = 4;

function addBox(mesh, low, high) {
    for (let axis = 0; axis < 3; ++axis) {
        for (const side of [-1, 1]) {
            for (const [u, v] of [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]) {
                const isHigh = i => (i === axis ? side > 0 : i === (axis + 1) % 3 ? u : v);
                mesh.position.push(...low.map((_, i) => (isHigh(i) ? high : low)[i]), 1);
                mesh.normal.push(...low.map((_, i) => (i === axis ? side : 0)));
            }
        }
    }
}

function makeLetterF() {
    const mesh = { position: [], normal: [] };
    addBox(mesh, [-0.7, -1, -0.2], [-0.3, 1, 0.2]);
    addBox(mesh, [-0.7, 0.6, -0.2], [0.7, 1, 0.2]);
    addBox(mesh, [-0.7, -0.2, -0.2], [0.3, 0.2, 0.2]);
    return mesh;
}

function setSceneUniforms(uniforms) {
    const [near, far, zoom] = [1, 10, 2.5];
    const depthScale = far / (near - far);
    const projection = new DOMMatrix([zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, depthScale, -1, 0, 0, near * depthScale, 0]);
    const world = new DOMMatrix().rotate(10, -25, 0);
    uniforms.world.set(world.toFloat32Array());
    // A mat3's columns are as long as a mat4's, and a rotation is its own normal matrix.
    uniforms.normalMatrix.set(uniforms.world.subarray(0, uniforms.normalMatrix.length));
    uniforms.worldViewProjection.set(projection.translate(0, 0, -eyeDistance).multiply(world).toFloat32Array());
    uniforms.viewWorldPosition.set([0, 0, eyeDistance]);
    uniforms.lightWorldPosition.set([-2, 0.2, 1.5]);
}

function uploadBuffer(device, bytes, usage) {
    const buffer = device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
}

async function loadStage(device, stage) {
    const response = await fetch(`out/wgsl/materials/point_light.${stage}.wgsl`);
    return device.createShaderModule({ code: await response.text() });
}

async function createPipeline(device, format, bindGroupLayouts) {
    const buffers = Object.values(attributes).map(({ size, ...attribute }) => ({
        arrayStride: size,
        attributes: [{ ...attribute, offset: 0 }],
    }));
    return device.createRenderPipelineAsync({
        layout: device.createPipelineLayout({ bindGroupLayouts }),
        vertex: { module: await loadStage(device, "vert"), buffers },
        fragment: { module: await loadStage(device, "frag"), targets: [{ format }] },
        depthStencil: { format: "depth24plus", depthWriteEnabled: true, depthCompare: "less" },
    });
}

async function startRendering(canvas, slider, label) {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) throw new Error("This browser has no WebGPU adapter.");
    const device = await adapter.requestDevice();
    const format = navigator.gpu.getPreferredCanvasFormat();
    const context = canvas.getContext("webgpu");
    context.configure({ device, format });
    const size = [canvas.width, canvas.height];
    const depth = device.createTexture({ size, format: "depth24plus", usage: GPUTextureUsage.RENDER_ATTACHMENT });

    const layouts = bindGroups.map(entries => device.createBindGroupLayout({ entries }));
    const pipeline = await createPipeline(device, format, layouts);
    const mesh = makeLetterF();
    const vertexBuffers = Object.keys(attributes).map(name =>
        uploadBuffer(device, new Float32Array(mesh[name]), GPUBufferUsage.VERTEX));

    const bytes = defaultUniforms();
    const uniforms = viewUniforms(bytes);
    setSceneUniforms(uniforms);
    const buffer = uploadBuffer(device, bytes, GPUBufferUsage.UNIFORM);
    const entries = [{ binding: uniformsBinding, resource: { buffer } }];
    const bindGroup = device.createBindGroup({ layout: layouts[uniformsGroup], entries });

    slider.value = uniforms.shininess[0];
    slider.oninput = () => {
        label.value = uniforms.shininess[0] = slider.valueAsNumber;
        device.queue.writeBuffer(buffer, 0, bytes);
        const encoder = device.createCommandEncoder();
        const view = context.getCurrentTexture().createView();
        const pass = encoder.beginRenderPass({
            colorAttachments: [{ view, clearValue: [0.1, 0.1, 0.1, 1], loadOp: "clear", storeOp: "store" }],
            depthStencilAttachment:
                { view: depth.createView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "discard" },
        });
        pass.setPipeline(pipeline);
        pass.setBindGroup(uniformsGroup, bindGroup);
        vertexBuffers.forEach((vertices, slot) => pass.setVertexBuffer(slot, vertices));
        pass.draw(mesh.normal.length / 3);
        pass.end();
        device.queue.submit([encoder.finish()]);
    };
    slider.oninput();
}

const [canvas, slider, label] = document.querySelectorAll("canvas, input, output");
await startRendering(canvas, slider, label).catch(error => (label.value = error.message));
