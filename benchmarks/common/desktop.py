"""A Qt application that leaves the user's own settings and unnamed projects alone."""

import os
import tempfile
from contextlib import contextmanager

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication


@contextmanager
def application(parent=None):
    """Gives the application, and its temporary home within the folder `parent`."""
    with tempfile.TemporaryDirectory(dir=parent) as home:
        os.environ["AIAS_HOME"] = home
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        yield QApplication([], organizationName="AIAS"), home
