"""The name by which Ansible finds the callback."""

from playbill_recorder.callback import Recorder


class CallbackModule(Recorder):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = 'aggregate'
    CALLBACK_NAME = 'playbill'
    CALLBACK_NEEDS_ENABLED = False
