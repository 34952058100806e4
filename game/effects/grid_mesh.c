#include "effects/grid_mesh.h"

enum { SIDE = SURFACE_GRID_SIDE, CELLS = (SIDE - 1) * (SIDE - 1) };

void grid_mesh_create(grid_mesh *mesh, const GladGLContext *gl) {
    static const int corners[6] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
    GLushort indices[CELLS][6];
    for (int cell = 0; cell < CELLS; cell++)
        for (int i = 0; i < 6; i++)
            indices[cell][i] = (GLushort)(cell + cell / (SIDE - 1) + corners[i]);
    gl->CreateBuffers(2, mesh->buffers);
    gl->NamedBufferStorage(mesh->buffers[0], sizeof(vec3s[SIDE][SIDE]), NULL, GL_DYNAMIC_STORAGE_BIT);
    gl->NamedBufferStorage(mesh->buffers[1], sizeof indices, indices, 0);
    gl->CreateVertexArrays(1, &mesh->layout);
    gl->VertexArrayVertexBuffer(mesh->layout, 0, mesh->buffers[0], 0, sizeof(vec3s));
    gl->VertexArrayElementBuffer(mesh->layout, mesh->buffers[1]);
    gl->VertexArrayAttribFormat(mesh->layout, 0, 3, GL_FLOAT, GL_FALSE, 0);
    gl->EnableVertexArrayAttrib(mesh->layout, 0);
}

void grid_mesh_destroy(grid_mesh *mesh, const GladGLContext *gl) {
    gl->DeleteVertexArrays(1, &mesh->layout);
    gl->DeleteBuffers(2, mesh->buffers);
}

void grid_mesh_draw(const grid_mesh *mesh, const GladGLContext *gl, const projection_camera *camera,
                    const surface_grid *grid, float depth_bias) {
    gl->NamedBufferSubData(mesh->buffers[0], 0, sizeof grid->points, grid->points);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_POLYGON_OFFSET_FILL); // it may lie flush on a wall
    gl->PolygonOffset(-1, -4);
    gl->UniformMatrix4fv(0, 1, GL_FALSE, camera->to_clip.raw[0]);
    gl->Uniform4fv(3, 1, glms_vec4(camera->eye, depth_bias).raw);
    gl->BindVertexArray(mesh->layout);
    gl->DrawElements(GL_TRIANGLES, 6 * CELLS, GL_UNSIGNED_SHORT, NULL);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}
