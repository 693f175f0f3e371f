from fivetribes_desktop.window.page import Page


class PredictPage(Page):
    pass
