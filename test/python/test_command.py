import unittest

from playbill_recorder.command import added_variables


class AddedVariables(unittest.TestCase):
    def test_what_make_adds_on_a_mac_is_not_a_setting_of_the_run(self):
        environment = {'SDKROOT': '/sdk', 'CPATH': '/include', 'MAKELEVEL': '1', 'REGION': 'eu', 'SDKROOT_URL': 'x'}
        self.assertEqual(added_variables(environment, []), {'REGION': 'eu', 'SDKROOT_URL': 'x'})
