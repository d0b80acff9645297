from playwright.sync_api import expect

from tests.browser.hub import CAN_RUN, NEEDS, running_hub
from tests.browser.servers import chromium, require, step_once
from tests.course.setups import START


def test_each_learner_gets_a_copy_with_live_widgets_and_large_uploads():
    require(CAN_RUN, NEEDS)
    with running_hub() as hub, chromium() as browser:
        ann, bob = (hub.log_in(browser, name) for name in ("ann", "bob"))
        for learner in ann, bob:
            assert learner.page.url.endswith(START) and (learner.folder / START).is_file()
        assert bob.page.request.get(f"{hub.url}/user/ann/api/contents").status == 403

        page = ann.page
        source = "import ipywidgets as w\nup, size = w.FileUpload(), w.Label()\n"
        source += (
            "up.observe(lambda _: setattr(size, 'value', f'{up.value[0].size} bytes'), 'value')"
        )
        page.locator(".jp-CodeCell .cm-content").nth(1).fill(f"{source}\nw.HBox([up, size])")
        ann.run_all()
        step_once(page)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload (0)").click()
        chooser.value.set_files({"name": "a", "mimeType": "text/csv", "buffer": bytes(12_000_000)})
        expect(page.get_by_text("12000000 bytes")).to_be_visible()
        for clutter in "Jupyter news", "Nbgrader":
            expect(page.get_by_text(clutter)).to_have_count(0)
        page.get_by_role("menuitem", name="File", exact=True).click()
        expect(page.locator(".lm-Menu").get_by_text("Hub Control Panel")).to_be_visible()
