from fivetribes_desktop.window.page import Page


class ComparePage(Page):
    pass
