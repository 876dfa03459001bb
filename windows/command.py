"""What formkit.exe runs."""

from formkit.cli import main

if __name__ == "__main__":
    main()
