"""`python -m fivetribes`, which menu entries use because Windows has a Python with no console."""

from fivetribes.cli import main

if __name__ == "__main__":
    main()
