// A program with its own window, mesh and shader. A ring spins in front of a fixed can, and the paint turns with it.
// `spinning` runs until its window is closed; `spinning FILE.png` saves the picture after one turn, and ends.
#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <math.h>
#include <spraybake/spraybake.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 480, AROUND = 48, ACROSS = 20, VERTICES = AROUND * ACROSS, FRAMES_A_TURN = 120 };
#define TURN 6.2831853f

static const char vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 paint_uv;\n"
    "layout(location = 0) uniform vec4 rotation;\n"
    "out vec3 facing;\n"
    "out vec2 uv;\n"
    "vec3 turn(vec3 v) { return v + 2 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }\n"
    "void main() {\n"
    "    vec3 p = turn(position) - vec3(0, 0, 2);\n"
    "    gl_Position = vec4(3 * p.xy, -p.z - 0.2, -p.z);\n"
    "    facing = turn(normal);\n"
    "    uv = paint_uv;\n"
    "}\n";

static const char fragment_source[] =
    "layout(binding = 0) uniform sampler2D paint;\n"
    "in vec3 facing;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec3 surface = sb_paint_over(vec3(0.6), texture(paint, uv));\n"
    "    float light = 0.2 + 0.8 * max(0, dot(normalize(facing), normalize(vec3(1, 2, 2))));\n"
    "    color = vec4(pow(surface * light, vec3(1 / 2.2)), 1);\n"
    "}\n";

static void check(sb_result result, const sb_error *error) {
    if (result == SB_OK)
        return;
    fprintf(stderr, "%s: %s\n", sb_result_name(result), error->message);
    exit(1);
}

// The mesh has no UVs: the engine makes the paint's.
static sb_object add_ring(sb_world *world) {
    sb_vec3 positions[VERTICES], normals[VERTICES];
    uint32_t indices[VERTICES][6];
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t step = i / ACROSS, row = step * ACROSS, next_row = (row + ACROSS) % VERTICES;
        uint32_t column = i % ACROSS, next = (column + 1) % ACROSS;
        float a = TURN * (float)step / AROUND, b = TURN * (float)column / ACROSS, reach = 0.38f + 0.17f * cosf(b);
        positions[i] = (sb_vec3){reach * cosf(a), reach * sinf(a), 0.17f * sinf(b)};
        normals[i] = (sb_vec3){cosf(b) * cosf(a), cosf(b) * sinf(a), sinf(b)};
        uint32_t quad[6] = {i, next_row + column, next_row + next, i, next_row + next, row + next};
        memcpy(indices[i], quad, sizeof quad);
    }
    sb_error error;
    sb_mesh mesh;
    sb_mesh_def mesh_def = sb_make_mesh_def((const float *)positions, VERTICES, (uint32_t *)indices, 2 * VERTICES);
    mesh_def.normals = (const float *)normals;
    check(sb_mesh_add(world, &mesh_def, &mesh, &error), &error);
    sb_object ring;
    sb_object_def ring_def = sb_make_object_def(mesh);
    check(sb_object_add(world, &ring_def, &ring, &error), &error);
    return ring;
}

static void bind_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

// Paint UVs split vertices along their seams, so draw the engine's copy of the triangles.
static void bind_geometry(const sb_geometry *geometry) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    const float *attributes[] = {geometry->positions, geometry->normals, geometry->paint_uvs};
    for (GLuint i = 0; i < 3; i++) {
        GLuint width = i < 2 ? 3 : 2;
        bind_buffer(GL_ARRAY_BUFFER, attributes[i], sizeof(float) * width * geometry->vertex_count);
        glVertexAttribPointer(i, (GLint)width, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(i);
    }
    bind_buffer(GL_ELEMENT_ARRAY_BUFFER, geometry->indices, sizeof(uint32_t) * 3 * geometry->triangle_count);
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const char *parts[] = {"#version 450 core\n", sb_glsl(), source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

// Set once: the engine's calls leave this state as it is.
static void set_up_drawing(const sb_geometry *geometry) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    bind_geometry(geometry);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.1f, 0.1f, 0.1f, 1);
}

static void paint_and_draw(sb_world *world, sb_object ring, uint32_t frame) {
    float angle = TURN * (float)(frame % FRAMES_A_TURN) / FRAMES_A_TURN, sine = sinf(angle / 2);
    sb_quat spin = {0, 0.28f * sine, 0.96f * sine, cosf(angle / 2)};
    sb_vec3 aim = {0.38f + 0.07f * sinf(7 * angle), 0, -1};
    sb_error error;
    check(sb_move(world, ring, (sb_pose){{0, 0, 0}, spin}, &error), &error);
    check(sb_spray(world, (sb_vec3){0, 0, 1.1f}, aim, sb_random_color(frame / 20), 4, 0.008f, &error), &error);
    check(sb_update(world, &error), &error);

    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniform4f(0, spin.x, spin.y, spin.z, spin.w);
    glBindTextureUnit(0, sb_paint_texture(world, ring));
    GLsizei corners = 3 * (GLsizei)sb_object_get_info(world, ring)->geometry->triangle_count;
    glDrawElements(GL_TRIANGLES, corners, GL_UNSIGNED_INT, NULL);
}

static void save_picture(const char *path) {
    static uint8_t pixels[SIZE][SIZE * 3];
    for (int row = 0; row < SIZE; row++)
        glReadPixels(0, SIZE - 1 - row, SIZE, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels[row]);
    sb_error error;
    check(sb_write_png(path, (const uint8_t *)pixels, SIZE, SIZE, 3, &error), &error);
}

int main(int argc, char **argv) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_Window *window =
        SDL_CreateWindow("Spinning", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, SIZE, SIZE, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    SDL_GL_SetSwapInterval(1);

    sb_world_def def = sb_make_world_def((sb_gl_loader)(void (*)(void))SDL_GL_GetProcAddress);
    def.keep_history = false; // with no undo to offer, memory need not grow
    sb_world *world;
    sb_error error;
    check(sb_world_create(&def, &world, &error), &error);
    sb_object ring = add_ring(world);
    set_up_drawing(sb_object_get_info(world, ring)->geometry);

    for (uint32_t frame = 0; !SDL_QuitRequested(); frame++) {
        paint_and_draw(world, ring, frame);
        if (argc > 1 && frame == FRAMES_A_TURN) {
            save_picture(argv[1]);
            break;
        }
        SDL_GL_SwapWindow(window);
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
    }
    sb_world_destroy(world);
    SDL_Quit();
    return 0;
}
