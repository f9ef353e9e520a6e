import sys

from aias_app.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
