#include "screens/together_panel.h"

#include "base/basics.h"

#define PANEL_WIDTH 660.0f
#define BUTTON_HEIGHT 32.0f
#define LINE_HEIGHT 18.0f

enum { MEMBER_ROWS = PROTOCOL_MAX_PAINTERS / 2 };

void together_panel_open(together_panel *panel) {
    panel->address_count = machine_list_addresses(panel->addresses);
    panel->chosen = SDL_min(panel->chosen, panel->address_count);
    panel->asking = 0;
}

const char *together_panel_address(const together_panel *panel) {
    return panel->chosen ? panel->addresses[panel->chosen - 1] : INVITATION_LOOPBACK;
}

static void show_line(draw *draw, rect *room, text_style style, const char *text) {
    float height = style.bold ? style.size + 17 : LINE_HEIGHT;
    theme_clipped_text(draw, room->x + 10, rect_middle(widgets_row(room, height)), style, text, room->width - 20);
}

static command show_choices(together_panel *panel, widgets *widgets, rect room) {
    draw *draw = widgets->draw;
    command chosen = COMMAND_NONE;
    show_line(draw, &room, THEME_HEADING, "HOST");
    path place = panel->chosen ? path_format("My network, at %s", together_panel_address(panel))
                               : path_format("This computer only");
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Open to", place.text))
        panel->chosen = cycle(panel->chosen, 1, panel->address_count + 1);
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Host this painting", ""))
        chosen = COMMAND_HOST;
    show_line(draw, &room, THEME_SMALL, "You get an invitation to pass on. Nobody can come in without it.");
    widgets_row(&room, 8);
    show_line(draw, &room, THEME_HEADING, "JOIN");
    if (widgets_button(widgets, widgets_row(&room, WIDGETS_ROW), "Paste an invitation, and join", ""))
        chosen = COMMAND_JOIN;
    show_line(draw, &room, THEME_SMALL, "The shared painting is kept in your gallery, beside your own.");
    return chosen;
}

static command show_alone(together_panel *panel, widgets *widgets, company *company) {
    rect room = widgets_panel(widgets, 480, 304);
    show_line(widgets->draw, &room, THEME_TITLE, "Paint together");
    // While the name is being typed, its field has all of the input.
    bool renaming = panel->renaming;
    struct widgets field = *widgets;
    if (renaming)
        widgets_ignore_input(widgets);
    rect row = widgets_row(&room, WIDGETS_ROW);
    if (widgets_button(widgets, row, "Your name", company->name)) {
        panel->renaming = true;
        panel->name[0] = 0;
    }
    widgets_row(&room, 8);
    command chosen = show_choices(panel, widgets, room);
    if (!renaming)
        return chosen;
    widgets_edit edit = widgets_text_field(&field, row, panel->name, sizeof panel->name);
    panel->renaming = edit == WIDGETS_EDITING;
    if (edit == WIDGETS_ACCEPTED && panel->name[0]) {
        SDL_strlcpy(company->name, panel->name, sizeof company->name);
        company_save_name(company);
    }
    return COMMAND_NONE;
}

// A button that acts at the second press in a row.
static bool confirmed_button(together_panel *panel, widgets *widgets, rect area, const char *label) {
    int number = widgets->count + 1;
    if (panel->asking == number && widgets->focus != widgets->count)
        panel->asking = 0;
    bool asked = panel->asking == number, pressed = widgets_boxed_button(widgets, area, asked ? "Sure?" : label);
    if (pressed)
        panel->asking = asked ? 0 : number;
    return pressed && asked;
}

static void give_order(company *company, protocol_kind order, uint32_t author) {
    if (!client_order(company->client, order, author))
        notices_add(company->notices, NOTICE_WARNING, "The server is busy. Try that again");
}

static void show_member(together_panel *panel, widgets *widgets, rect row, company *company,
                        const company_member *member) {
    rect buttons = {row.x + row.width - 190, row.y, 180, row.height};
    theme_clipped_text(widgets->draw, row.x + 10, rect_middle(row), member->here ? THEME_BODY : THEME_SMALL,
                       path_format("%s%s", member->name, member->here ? "" : " (left)").text,
                       (company->hosting ? buttons.x - row.x : row.width) - 14);
    if (!company->hosting)
        return;
    if (confirmed_button(panel, widgets, widgets_column(buttons, 0, 2), "Undo all"))
        give_order(company, PROTOCOL_TAKE_BACK, member->author);
    if (!member->here)
        widgets_skip(widgets);
    else if (confirmed_button(panel, widgets, widgets_column(buttons, 1, 2), "Remove"))
        give_order(company, PROTOCOL_REMOVE, member->author);
}

static void copy_invitation(company *company) {
    char text[INVITATION_TEXT_SIZE];
    invitation_format(&company->invitation, text);
    if (SDL_SetClipboardText(text) == 0)
        notices_add(company->notices, NOTICE_HINT, "The invitation is copied. Whoever has it can paint here");
    else
        notices_add(company->notices, NOTICE_ERROR, "The invitation cannot be copied: %s", SDL_GetError());
}

// The key is never drawn, so a screenshot or a stream gives nothing away.
static command show_company(together_panel *panel, widgets *widgets, company *company) {
    draw *draw = widgets->draw;
    const client *client = company->client;
    int rows = SDL_clamp(company->member_count, 1, MEMBER_ROWS);
    rect room = widgets_panel(widgets, PANEL_WIDTH, 176 + (float)rows * WIDGETS_ROW);
    widgets->spatial = true;
    show_line(draw, &room, THEME_TITLE, "Paint together");
    const char *doing = company->hosting ? "Hosting at" : client->visit.online ? "Joined at" : "Trying to reach";
    show_line(draw, &room, THEME_SMALL,
              path_format("%s %s:%d", doing, client->invitation.address, client->invitation.port).text);
    widgets_row(&room, 8);
    rect buttons = widgets_row(&room, BUTTON_HEIGHT);
    if (company->hosting && widgets_boxed_button(widgets, widgets_column(buttons, 0, 3), "Copy the invitation"))
        copy_invitation(company);
    if (company->hosting && confirmed_button(panel, widgets, widgets_column(buttons, 1, 3), "Change the key"))
        give_order(company, PROTOCOL_CHANGE_KEY, 0);
    bool parting = company->hosting ? confirmed_button(panel, widgets, widgets_column(buttons, 2, 3), "Stop hosting")
                                    : widgets_boxed_button(widgets, widgets_column(buttons, 0, 3), "Leave");
    widgets_row(&room, 6);
    show_line(draw, &room, THEME_HEADING, "WITH YOU");
    for (int i = 0; i < company->member_count; i++) {
        rect row = {room.x, room.y + WIDGETS_ROW * (float)(i % MEMBER_ROWS), room.width, WIDGETS_ROW};
        show_member(panel, widgets, widgets_column(row, i / MEMBER_ROWS, 2), company, &company->members[i]);
    }
    if (!company->member_count)
        show_line(draw, &room, THEME_SMALL, "Nobody yet");
    return parting ? COMMAND_PART : COMMAND_NONE;
}

command together_panel_show(together_panel *panel, widgets *widgets, company *company) {
    return company->client ? show_company(panel, widgets, company) : show_alone(panel, widgets, company);
}
