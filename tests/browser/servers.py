"""Servers that are started as a user would start them, and a browser to visit them with."""

import json
import os
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import CHROMIUM, QUIET

WINDOW = {"width": 1280, "height": 720}


def require(found, reason):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def chromium():
    require(CHROMIUM, "Chromium is not on the PATH; install it, or set CHROMIUM to its location")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def running(command, log, **options):
    with log.open("w") as file:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **options
        )
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


def keep_cells_on_the_page(config_folder):
    path = config_folder / "lab/user-settings/@jupyterlab/notebook-extension"
    path.mkdir(parents=True)
    (path / "tracker.jupyterlab-settings").write_text(json.dumps({"windowingMode": "none"}))


def step_once(page):
    stepper = page.locator(".lesson-stepper:visible").first
    before = stepper.locator("img").get_attribute("src")
    stepper.get_by_role("button", name="Next step", exact=True).click()
    expect(stepper.locator("img")).not_to_have_attribute("src", before)
