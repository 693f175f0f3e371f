"""The note in a folder of wheels, for whoever carries it to the lab."""

from fivetribes.labs.targets import Target


def note(target: Target, python: str) -> str:
    if target.system == "win32":
        place = r"C:\Program Files\Five Tribes"
        install, program = f'py -{python} install.py "{place}"', rf'"{place}\Scripts\fivetribes"'
        terminal = 'a Command Prompt opened with "Run as administrator"'
    else:
        install = f"sudo python{python} install.py /opt/fivetribes"
        program, terminal = "sudo /opt/fivetribes/bin/fivetribes", "a terminal"
    return f"""\
Five Tribes for {target.title}

The computer needs Python {python}, installed for all users. It needs no network.
In {terminal}, go to this folder and install:

    {install}

Then compile the algorithms, so that nobody waits in class, and add the menu entry:

    {program} lab compile --all-users
    {program} lab menu --all-users

For yourself alone you need no administrator: name a folder of your own, and leave out --all-users.
For a Python environment that you already have:

    python -m pip install -r requirements.txt
"""
