"""Install a program that the tests run from conda-forge, into this virtual environment."""

import asyncio
import os
import sys
from pathlib import Path

from install_quarto import install

PACKAGES = {
    # Debian's is too old for Playwright, which needs parts of WebDriver BiDi that ESR 140 lacks.
    "firefox": "firefox ==157.0",
    "llama-server": "llama.cpp ==9222 cpu_*",
}

if __name__ == "__main__":
    (program,) = sys.argv[1:]
    asyncio.run(install(PACKAGES[program], Path(sys.prefix) / program))
    os._exit(0)  # see install_quarto.py
