"""`python -m support.tour.gallery` takes the README's pictures from the real window."""

import os
import subprocess
import sys
from pathlib import Path

from support.classroom import begin, settle
from support.samples import SAMPLE, source_of
from support.tour.opening import opened_window
from support.tour.stops import rest

FOLDER = Path(__file__).parents[3] / "docs" / "gallery"


def tree(driver):
    driver.open(SAMPLE["iris"])
    driver.run("c45")


def playground(driver):
    driver.open(SAMPLE["iris"])
    driver.window.desk.show_playground(pattern="moons")
    driver.until(lambda: driver.window.desk.playground.page)


def pictures(driver):
    driver.open(SAMPLE["digits"])
    driver.run("autoencoder")


def cliff(driver):
    driver.open(source_of("cliff-walking"))
    driver.run("sarsa")


def lesson(driver):
    begin(driver, "02-overfitting")
    driver.window.guide.go_to(3)
    settle(driver)


SCENES = {
    tree: ("en", "light"),
    playground: ("en", "light"),
    pictures: ("en", "dark"),
    cliff: ("en", "dark"),
    lesson: ("zh_Hans", "light"),
}

if __name__ == "__main__":
    for scene, (language, theme) in SCENES.items():
        if len(sys.argv) == 1:  # a process for each, since the language is settled once
            command = [sys.executable, "-m", "support.tour.gallery", scene.__name__]
            subprocess.run(command, env=os.environ | {"FIVETRIBES_LANGUAGE": language}, check=True)
        elif scene.__name__ in sys.argv:
            with opened_window(theme) as driver:
                scene(driver)
                rest(driver)
                FOLDER.mkdir(exist_ok=True)
                driver.window.grab().save(str(FOLDER / f"{scene.__name__}.png"))
