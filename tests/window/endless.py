"""A job that never ends. It is alone here so that its worker starts quickly, without Qt."""

import time


def work_forever(project, *, progress):
    progress.update(0.3, "Learning the words of a period whose name is as long as the bar allows")
    time.sleep(600)
