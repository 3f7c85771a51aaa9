"""`python -m loveletter_server`."""

from loveletter_server.main import main

if __name__ == "__main__":
    main()
