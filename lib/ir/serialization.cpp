#include "support/serialization.h"

#include <tuple>

#include "ir/module.h"

namespace lampc::spirv {

LAMPC_FIELDS(Instruction, op, type, id, operands, line)
LAMPC_FIELDS(BasicBlock, label, instructions)
LAMPC_FIELDS(Function, signature, blocks)

Blob Module::serialize() const {
    return Blob(lampc::serialize(
        std::tie(preamble, sources, names, annotations, functions, version_, generator_, id_bound_, globals_)));
}

Module::Module(const Blob& serialized) {
    auto fields = std::tie(preamble, sources, names, annotations, functions, version_, generator_, id_bound_, globals_);
    Deserializer(serialized.get_bytes()).get(fields);
    index_globals();
}

}  // namespace lampc::spirv
