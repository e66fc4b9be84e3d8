"""Loads the recorder into ansible-playbook.

This is a become plugin only because Ansible imports those before callbacks. Setting the callback plugin path instead
would replace the user's own. Any version of Ansible may import this file, so it must stay valid Python 2.
"""

import os
import sys

from ansible import constants
from ansible.plugins.become import BecomeBase
from ansible.plugins.loader import become_loader, callback_loader
from ansible.release import __version__

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
OLDEST_ANSIBLE = (2, 14)


class BecomeModule(BecomeBase):
    name = 'playbill_loader'


# Restore the user's own environment, so that a playbook that a task starts is not recorded as another run.
settings = os.environ.pop('PLAYBILL_RECORDER', None)
if settings is not None:
    own_path = os.environ.pop('PLAYBILL_BECOME_PLUGINS', None)
    os.environ.pop('ANSIBLE_BECOME_PLUGINS', None)
    if own_path is not None:
        os.environ['ANSIBLE_BECOME_PLUGINS'] = own_path
    try:
        become_loader.config = constants.config.get_config_value('BECOME_PLUGIN_PATH')
        become_loader._clear_caches()
    except Exception:
        # The path still works, because playbill added the folders from the ansible.cfg that it could find.
        pass
    try:
        if tuple(int(part) for part in __version__.split('.')[:2]) >= OLDEST_ANSIBLE:
            sys.path.append(os.path.join(ROOT, 'lib'))
            from playbill_recorder.process import start

            process = start(settings)
            callback_loader.add_directory(os.path.join(ROOT, 'callback'))
            if process.resume_file:
                callback_loader.add_directory(os.path.join(ROOT, 'resume'))
    except Exception:
        # With no events, playbill reads the console's text and says so.
        pass
