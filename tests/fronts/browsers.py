"""Firefox, WebKit and Chromium under WebDriver, each with a new profile and no calls home."""

import os
import shutil
from pathlib import Path

from selenium import webdriver

from tests.browser.lab import QUIET, find_chrome

QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # for whatever the others miss
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}
NO_HOST_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def program(name):
    """Return a program's path. Given none, Selenium would download a driver."""
    if path := shutil.which(name):
        return path
    raise RuntimeError(f"{name} is not installed. Run .ci/fronts, which installs it.")


def firefox(environment, dark):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in (QUIET_FIREFOX | {"ui.systemUsesDarkTheme": int(dark)}).items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(program("geckodriver"), env=environment)
    return webdriver.Firefox(options, service)


def webkit(environment, dark):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    environment = environment | {
        "GTK_THEME": "Adwaita:dark" if dark else "Adwaita",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # Without a GPU it would emulate one.
        "NO_AT_BRIDGE": "1",
    }
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(options, service)


def chromium(environment, dark):
    options = webdriver.ChromeOptions()
    options.binary_location = find_chrome()
    flags = ["--headless", "--no-first-run", "--disable-sync", NO_HOST_NAMES, *QUIET]
    for flag in flags + ["--force-dark-mode"] * dark + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    service = webdriver.ChromeService(program("chromedriver"), env=environment)
    return webdriver.Chrome(options, service)
