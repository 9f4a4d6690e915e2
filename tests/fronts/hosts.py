"""The programs and pages that show the lesson. Each can open it, turn dark, and open it again."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait
from urllib3.exceptions import HTTPError

from lecturekit.course.command import main
from tests.browser.lab import SETTINGS, free_port, wait_for_port
from tests.fronts import lesson
from tests.fronts.browsers import program

PATIENCE = 60  # seconds, enough for a busy machine


def stop_group(server):
    """Signal the whole group, since code-server is a script that passes no signal on."""
    with suppress(ProcessLookupError):  # A server that failed to start has none left.
        os.killpg(server.pid, signal.SIGTERM)


class Host(ExitStack):
    """A browser, a folder with the lesson, and none of the user's own settings."""

    players_at_once = 3

    def __init__(self, browser, folder):
        super().__init__()
        self.browser, self.folder, self.token = browser, folder, secrets.token_hex()
        self.home = folder / "home"
        self.home.mkdir()
        lesson.write(folder / "notebooks")
        own = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "JUPYTER"))}
        self.environment = own | {"HOME": str(self.home), "JUPYTER_TOKEN": self.token}

    def launch(self, dark=False):
        self.driver = self.browser(self.environment, dark)
        self.callback(self.driver.quit)
        self.driver.command_executor.client_config.timeout = PATIENCE
        self.driver.set_script_timeout(PATIENCE)
        self.driver.set_page_load_timeout(PATIENCE)
        self.driver.set_window_size(1200, 1100)

    def photograph(self, path):
        """Save a picture to look at, if one can be had. WebKit's driver sometimes gives none."""
        with suppress(AttributeError, HTTPError, WebDriverException):
            config = self.driver.command_executor.client_config
            config.timeout = 5
            try:
                self.driver.save_screenshot(path)
            finally:
                config.timeout = PATIENCE

    def serve(self, command, port, **variables):
        log = self.enter_context((self.folder / f"{port}.log").open("w"))
        environment = self.environment | variables
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, process_group=0)
        self.callback(server.wait, PATIENCE)
        self.callback(stop_group, server)
        wait_for_port(port, server, PATIENCE)
        return f"http://127.0.0.1:{port}"

    def serve_jupyter(self, module, *options):
        port = free_port()
        command = [sys.executable, "-m", module, "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        command += ["--no-browser", f"--ServerApp.root_dir={self.folder / 'notebooks'}"]
        command += [
            "--LabApp.extension_manager=readonly",
            "--LanguageServerManager.autodetect=False",
        ]
        return self.serve([*command, *options], port)

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE, 1, [WebDriverException, IndexError])
        return wait.until(lambda _: condition(), f"Waited in vain until {what}.")

    def shown(self, selector, inside=None):
        found = (inside or self.driver).find_elements("css selector", selector)
        visible = "return [...arguments].filter(node => node.getClientRects().length)"
        return self.driver.execute_script(visible, *found)

    def find(self, selector, inside=None):
        return self.until(lambda: self.shown(selector, inside)[0], f"{selector} shows")

    def scroll_to(self, node):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", node)
        return node

    def corner_of(self, node):
        script = "const box = arguments[0].getBoundingClientRect(); return [box.x, box.y]"
        return np.array(self.driver.execute_script(script, node))

    def drag(self, node, start, end):
        """Drag between two spots, in pixels from the top left corner of a node."""
        corner = self.corner_of(node)
        start, end = ((corner + spot).round().astype(int).tolist() for spot in (start, end))
        mouse = ActionBuilder(self.driver)
        mouse.pointer_action.move_to_location(*start).pointer_down()
        mouse.pointer_action.move_to_location(*end).pointer_up()
        mouse.perform()

    def player(self, number):
        return self.scroll_to(self.until(lambda: self.shown(".lk-player")[number], "it shows"))

    def wait_until_live(self):
        self.until(lambda: len(self.shown("[data-live] .lk-player")) == 3, "all players are live")

    def players(self):
        return len(self.shown(".lk-player"))

    def verdict(self):
        return self.scroll_to(self.find(".lk-check"))


class JupyterLab(Host):
    module, path = "jupyterlab", "lab/tree"
    CURRENT = "jupyterapp.shell.currentWidget"

    def open(self):
        for name, values in SETTINGS.items():
            path = self.home / f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(values))
        # On a slow machine the loading screen would ask a question.
        page = {"disabledExtensions": {"@jupyterlab/apputils-extension:splash": True}}
        (self.home / ".jupyter/labconfig").mkdir()
        (self.home / ".jupyter/labconfig/page_config.json").write_text(json.dumps(page))
        url = self.serve_jupyter(self.module, "--expose-app-in-browser")
        self.launch()
        self.driver.get(f"{url}/{self.path}/{lesson.NAME}?token={self.token}")
        status = f"return {self.CURRENT}.sessionContext.session.kernel.status"
        self.until(lambda: self.driver.execute_script(status) == "idle", "the kernel is ready")
        self.run("jupyterapp.shell.collapseLeft()")
        self.run("jupyterapp.commands.execute('notebook:run-all-cells')")
        self.wait_until_live()

    def run(self, script):
        self.driver.execute_script(f"return Promise.resolve({script}).then(() => null)")

    def turn_dark(self):
        self.run("jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")

    def reopen(self):
        self.run(f"{self.CURRENT}.context.save()")
        self.run(f"{self.CURRENT}.sessionContext.session.kernel.restart()")
        self.driver.refresh()


class Notebook(JupyterLab):
    module, path = "notebook", "notebooks"


class Voila(Host):
    def open(self):
        port = free_port()
        command = [sys.executable, "-m", "voila", str(self.folder / "notebooks" / lesson.NAME)]
        command += ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}", "--token"]
        self.url = f"{self.serve(command, port)}/?token={self.token}"
        self.launch()
        self.reopen()

    def turn_dark(self):
        self.url += "&theme=dark"
        self.reopen()

    def reopen(self):
        self.driver.get(self.url)  # Each visit runs the notebook anew.
        self.wait_until_live()


class VSCode(Host):
    """The real editor, with the extension in `vscode/` standing in for Microsoft's."""

    SETTINGS = {
        "chat.disableAIFeatures": True,
        "extensions.autoCheckUpdates": False,
        "extensions.autoUpdate": False,
        "extensions.ignoreRecommendations": True,
        "telemetry.telemetryLevel": "off",
        "update.mode": "none",
        "workbench.colorTheme": "Light Modern",
        "workbench.editorAssociations": {"*.ipynb": "jupyter-notebook"},
        "workbench.enableExperiments": False,
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "workbench.startupEditor": "none",
    }

    def open(self):
        port = free_port()
        jupyter = self.serve_jupyter(
            "jupyter_server", f"--ServerApp.allow_origin=http://127.0.0.1:{port}"
        )
        (self.home / "User").mkdir()
        (self.home / "User/settings.json").write_text(json.dumps(self.SETTINGS))
        (self.home / "extensions").mkdir()
        (self.home / "extensions/stand-in").symlink_to(os.environ["FRONTS_STAND_IN"])
        command = [program("code-server"), f"--bind-addr=127.0.0.1:{port}", "--disable-proxy"]
        command += ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
        command += [f"--user-data-dir={self.home}", f"--extensions-dir={self.home}/extensions"]
        url = self.serve(
            [*command, str(self.folder / "notebooks")],
            port,
            PASSWORD=self.token,
            EXTENSIONS_GALLERY="{}",
            STAND_IN_SERVER=jupyter,
            STAND_IN_TOKEN=self.token,
            STAND_IN_ANYWIDGET=str(
                Path(sys.prefix, "share/jupyter/nbextensions/anywidget/index.js")
            ),
        )
        self.launch()
        self.driver.set_window_size(1400, 3400)  # The editor draws only the cells in its window.
        self.driver.get(url)
        self.find("input[type=password]").send_keys(self.token, Keys.ENTER)
        self.run_all()

    def run_all(self):
        def has_kernel():
            # Until the editor's extensions have loaded, a click opens the file as plain text.
            if not self.shown(".kernel-label"):
                self.find(".explorer-item").click()
            return self.shown(".kernel-label")[0].text == "Stand-in"

        self.until(has_kernel, "it has a kernel")
        # The toolbar is made anew as the editor settles.
        self.until(lambda: self.find("a[aria-label^='Run All']").click() or True, "it runs")
        self.enter_outputs()
        self.wait_until_live()

    def enter_outputs(self):
        self.driver.switch_to.frame(self.find("iframe.webview.ready"))
        self.driver.switch_to.frame(self.find("#active-frame"))

    def drag(self, node, start, end):
        """The outputs' frame reaches far above the window, where the driver will not aim."""
        corner = self.corner_of(node)
        self.driver.switch_to.default_content()
        super().drag(self.find("iframe.webview.ready"), corner + start, corner + end)
        self.enter_outputs()

    def scroll_to(self, node):
        return node

    def turn_dark(self):
        self.driver.switch_to.default_content()
        self.find(".tab.active").click()
        ActionChains(self.driver).send_keys(Keys.F1).perform()
        self.find(".quick-input-box input").send_keys("Toggle between Light/Dark Themes")
        self.until(lambda: "Light/Dark" in self.find(".quick-input-list-row").text, "it is found")
        ActionChains(self.driver).send_keys(Keys.ENTER).perform()
        self.enter_outputs()

    def reopen(self):
        self.driver.switch_to.default_content()
        self.find(".tab.active").click()
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("s").key_up(
            Keys.CONTROL
        ).perform()
        self.until(lambda: not self.shown(".tab.dirty"), "the notebook is saved")
        self.driver.refresh()
        self.enter_outputs()


class Site(Host):
    """Pages with no kernel. They are served, or else they could not check an exercise."""

    command, page = "site", "lessons/01_small.html"

    def open(self):
        self.built = self.folder / "built"
        assert main([self.command, str(self.built), "--lessons", str(self.folder)]) == 0
        self.launch()
        self.driver.get(self.address())

    def address(self):
        port = free_port()
        command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", str(port)]
        return f"{self.serve([*command, '-d', str(self.built)], port)}/{self.page}"

    def turn_dark(self):
        self.close()
        self.launch(dark=True)
        self.driver.get(self.address())

    def reopen(self):
        self.driver.refresh()


class Slides(Site):
    """A deck on the disk, in which only the present slide counts as shown."""

    command, page, players_at_once = "slides", "01_small.html", 1

    def address(self):
        return (self.built / self.page).as_uri()

    def shown(self, selector, inside=None):
        return super().shown(selector if inside else f"section.present {selector}", inside)

    def scroll_to(self, node):
        return node

    def player(self, number):
        script = """const slide = document.querySelectorAll("section:has(.player)")[arguments[0]];
            Reveal.slide(Reveal.getSlides().indexOf(slide), 0, -1);  // before its first click
            return Reveal.isReady()"""
        self.until(lambda: self.driver.execute_script(script, number), "the deck is ready")
        return self.find(".lk-player")
