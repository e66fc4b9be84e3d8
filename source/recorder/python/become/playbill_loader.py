"""Brings the recorder into ansible-playbook. It is a become plugin only because those are imported before callbacks.

Setting the callbacks' own path would replace the user's. Any Ansible may import this file, so Python 2 can parse it.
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


# Tasks get the user's own environment, so a playbook that one of them starts is not recorded as a run of its own.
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
        # playbill has put the folders of the configuration that it could see on the path too.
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
