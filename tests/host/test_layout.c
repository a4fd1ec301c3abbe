/* The screen's layout, at every size. */
#include "tests/support/harness.h"
#include "tui/screen/keymap.h"
#include "tui/screen/layout.h"
#include "tui/views/views.h"

static void expect_panes_tile(Rect body, int32_t wanted) {
    const Panes panes = layout_panes(body, wanted, wanted);
    assert_true(panes.main.x == body.x && panes.main.y == body.y && panes.main.width > 0 && panes.main.height > 0);
    assert_true(panes.side.width >= 50 && panes.side.height >= 10);
    assert_int_equal(panes.side.x + panes.side.width, body.x + body.width);
    assert_int_equal(panes.side.y + panes.side.height, body.y + body.height);
    assert_true(panes.beside ? panes.side.x > panes.main.x + panes.main.width
                             : panes.side.y == panes.main.y + panes.main.height);
}

TEST(every_size_is_tiled_without_overlap) {
    for (int32_t width = 1; width <= 320; ++width) {
        for (int32_t height = 1; height <= 100; ++height) {
            const Frame frame = layout_frame(width, height);
            assert_int_equal(frame.too_small, width < 80 || height < 24);
            if (!frame.too_small) {
                assert_true(frame.body.y == frame.context.y + 1 && frame.body.y + frame.body.height == frame.status.y);
                assert_true(frame.footer.y == height - 1 && frame.footer.width == width);
                expect_panes_tile(frame.body, 3);
                expect_panes_tile(frame.body, 500);
            }
        }
    }
}

TEST(scrolling_keeps_the_cursor_in_view) {
    assert_int_equal(layout_scroll(0, 12, 10, 50), 3);
    assert_int_equal(layout_scroll(20, 5, 10, 50), 5);
    assert_int_equal(layout_scroll(45, 49, 10, 50), 40);
    assert_int_equal(layout_scroll(7, 2, 10, 4), 0);
}

static void expect_keys_distinct(App *app) {
    List keys = {0};
    keymap_list(app, &keys);
    assert_true(keys.count > 10);
    for (size_t i = 0; i < keys.count; ++i) {
        const Binding *const binding = &LIST_AT(&keys, const Key, i)->binding;
        assert_ptr_equal(keymap_find(app, binding->key).binding.help, binding->help);
    }
    list_free(&keys);
}

TEST(no_key_hides_another) {
    static const ViewOps *const list[] = {VIEW_LIST};
    static App app;
    static View views[COUNT_OF(list)];
    for (app.views = views; app.view_count < COUNT_OF(list); ++app.view_count) {
        views[app.view_count].ops = list[app.view_count];
    }
    for (uint32_t i = 0; i < COUNT_OF(list) * PRIMITIVE_COUNT; ++i) {
        app.shown = &views[i / PRIMITIVE_COUNT];
        app.problem.primitive = (Primitive)(i % PRIMITIVE_COUNT);
        expect_keys_distinct(&app);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_is_tiled_without_overlap),
        cmocka_unit_test(scrolling_keeps_the_cursor_in_view),
        cmocka_unit_test(no_key_hides_another),
    };
    return RUN_TESTS(tests);
}
