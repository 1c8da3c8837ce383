#!/usr/bin/env python
from blogrec.__main__ import main

if __name__ == "__main__":
    main()
