#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "codegen/header_identifiers.h"
#include "program/type_layout.h"
#include "support/hash.h"

namespace lampc {

// A block member in a host language: a scalar or a record, possibly in nested arrays that include the padding.
struct RecordField {
    // Empty for padding.
    std::string name;
    uint32_t offset = 0;
    uint32_t size = 0;
    Scalar scalar = Scalar::Uint8;
    std::string record;
    std::vector<uint32_t> extents;
    std::string shader_type;
};

// A host struct without implicit padding.
struct Record {
    std::string name;
    uint32_t size = 0;
    std::vector<RecordField> fields;
};

// One scalar of a block's default values.
struct DefaultScalar {
    uint32_t offset = 0;
    Scalar scalar = Scalar::Float;
    double value = 0;
    // The access path: each member name with its array indices.
    std::vector<std::pair<std::string, std::vector<uint32_t>>> path;
};

// Returns the bit pattern of `scalar.value` in the type `scalar.scalar`.
uint64_t encode_bits(const DefaultScalar& scalar);

// Builds the records of one header: one for each distinct struct layout.
class RecordBuilder {
public:
    explicit RecordBuilder(HeaderIdentifiers& identifiers) : identifiers_(identifiers) {}

    // Appends the records of the block's structs, then its own. Omits a runtime array, and a block of size 0.
    void add_block(const std::string& name, const TypeLayout& layout, uint32_t size, std::vector<Record>& records);

private:
    Record make_record(const TypeLayout& structure, uint32_t size, std::vector<Record>& records);
    std::string get_or_create_record(const TypeLayout& structure, uint32_t size, std::vector<Record>& records);

    HeaderIdentifiers& identifiers_;
    std::map<Digest, std::string> record_names_;
};

// Returns the nonzero scalars of the default values in `layout`.
std::vector<DefaultScalar> collect_default_scalars(const TypeLayout& layout);

}  // namespace lampc
