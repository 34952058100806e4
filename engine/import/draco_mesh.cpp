#include "import/draco_mesh.h"

#include <draco/compression/decode.h>

bool draco_mesh_decode(draco_mesh *mesh, const uint8_t *bytes, size_t size) {
    *mesh = draco_mesh{};
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!result.ok())
            return false;
        draco::Mesh *decoded = std::move(result).value().release();
        *mesh = draco_mesh{decoded, decoded->num_points(), decoded->num_faces(), false};
        return true;
    } catch (const std::bad_alloc &) {
        mesh->out_of_memory = true;
        return false;
    } catch (const std::exception &) {
        return false;
    }
}

void draco_mesh_free(draco_mesh *mesh) {
    delete static_cast<draco::Mesh *>(mesh->decoded);
}

bool draco_mesh_read(const draco_mesh *mesh, uint32_t id, int width, float *to) {
    const draco::PointAttribute *from = static_cast<const draco::Mesh *>(mesh->decoded)->GetAttributeByUniqueId(id);
    bool whole = from != nullptr;
    for (uint32_t v = 0; whole && v < mesh->vertex_count; v++, to += width)
        whole = from->ConvertValue(from->mapped_index(draco::PointIndex(v)), static_cast<int8_t>(width), to);
    return whole;
}

void draco_mesh_read_triangles(const draco_mesh *mesh, uint32_t *to) {
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (draco::PointIndex corner : static_cast<const draco::Mesh *>(mesh->decoded)->face(draco::FaceIndex(t)))
            *to++ = corner.value();
}
