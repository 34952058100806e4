#include "session/scene_link.h"

#include "base/basics.h"
#include "base/store.h"
#include "session/places.h"

static path folder_of(const char *recording) {
    return path_parent(path_resolved(recording).text);
}

path scene_link_gallery(const char *scene) {
    path name = strchr(scene, '/') ? path_tag(scene) : path_format("%s", scene);
    return path_resolved(path_format("%s/paintings/%s", folders_get(FOLDERS_DATA).text, name.text).text);
}

bool scene_link_exists(const char *scene) {
    return places_find(scene) || (folders_file_size(scene) >= 0 && !folders_is_folder(scene));
}

// The relative path from the folder to the model. Empty if it would reveal folders outside their project.
static path way_to(const char *model, path folder) {
    path way = {""}, home = path_resolved(folders_home().text);
    int steps = 0;
    for (; !path_within(model, folder.text) && folder.text[system_root_length(folder.text)]; steps++) {
        folder = path_parent(folder.text);
        SDL_strlcat(way.text, "../", sizeof way.text);
    }
    const char *rest = path_within(model, folder.text), *to_home = path_within(home.text, folder.text);
    bool near = steps == 0 ? !to_home || !*to_home : steps == 1 && !to_home;
    return rest && (near || !strchr(rest, '/')) ? path_format("%s%s", way.text, rest) : (path){""};
}

path scene_link_name(const char *recording, const char *scene) {
    if (places_find(scene))
        return path_format("%s", scene);
    path folder = folder_of(recording), name = way_to(scene, folder);
    if (!name.text[0] || !scene_link_exists(scene) || !strcmp(folder.text, scene_link_gallery(scene).text) ||
        path_within(folder.text, path_resolved(folders_get(FOLDERS_DATA).text).text))
        name = path_format("%s", path_name(scene));
    return places_find(name.text) ? path_format("./%s", name.text) : name;
}

static path literal_path(const char *recording, const char *name) {
    return path_resolved(path_join(folder_of(recording).text, name).text);
}

static path key(const char *name, uint64_t fingerprint) {
    return path_format("%016" PRIx64 " %s", fingerprint, name);
}

static path look_up(const cJSON *models, const char *name, uint64_t fingerprint) {
    const char *model = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(models, key(name, fingerprint).text));
    return path_format("%s", model ? model : "");
}

path scene_link_find(const char *recording, const char *name, uint64_t fingerprint) {
    if (!*name || places_find(name))
        return level_scene_name(name);
    cJSON *models = store_read(folders_file(FOLDERS_DATA, "models.json").text, NULL);
    path literal = literal_path(recording, name);
    // The last is for a recording that has been moved away from its model.
    const path tried[] = {look_up(models, literal.text, fingerprint), literal, literal_path(recording, path_name(name)),
                          look_up(models, name, fingerprint)};
    cJSON_Delete(models);
    for (int i = 0; i < LENGTH(tried); i++)
        if (scene_link_exists(tried[i].text))
            return tried[i];
    return literal;
}

void scene_link_remember(const char *recording, const char *name, uint64_t fingerprint, const char *scene,
                         notices *notices) {
    if (!*name || places_find(name))
        return;
    path literal = literal_path(recording, name);
    if (!strcmp(literal.text, scene) && !strcmp(scene_link_find(recording, name, fingerprint).text, scene))
        return;
    cJSON *added = cJSON_CreateObject(), *none = cJSON_CreateObject();
    cJSON_AddStringToObject(added, key(literal.text, fingerprint).text, scene);
    if (fingerprint && !system_is_absolute(name))
        cJSON_AddStringToObject(added, key(name, fingerprint).text, scene);
    sb_error error;
    if (store_write(folders_file(FOLDERS_DATA, "models.json").text, &none, added, notices, &error) != SB_OK)
        notices_add(notices, NOTICE_WARNING, "This painting will have to ask where %s is: %s", path_name(scene),
                    error.message);
    cJSON_Delete(none);
}

scene_link_match scene_link_compare(const char *recording, const sb_replay_info *read, const level *level) {
    const char *scene = level->scene.text;
    path own = scene_link_find(recording, read->scene, read->fingerprint);
    if (!own.text[0] || !strcmp(own.text, scene) || read->fingerprint == level->info->fingerprint)
        return SCENE_LINK_OWN;
    if (places_find(scene) || places_find(own.text))
        return SCENE_LINK_OTHER;
    bool missing = !scene_link_exists(own.text);
    bool in_its_gallery = !strcmp(folder_of(recording).text, scene_link_gallery(scene).text);
    if (!strcmp(path_name(read->scene), path_name(scene)) && (in_its_gallery || (missing && !read->fingerprint)))
        return SCENE_LINK_OWN;
    return missing ? SCENE_LINK_SUBSTITUTE : SCENE_LINK_OTHER;
}
