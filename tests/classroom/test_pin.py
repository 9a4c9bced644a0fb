import json
from types import SimpleNamespace

import pytest

from tableref.classroom.pin import FILE, Pin


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def power_on(folder, clock):
    return lambda: Pin(folder, lambda: clock.now)


def test_a_code_sets_the_pin_once_and_only_its_hash_is_kept(power_on, folder):
    pin = power_on()
    code = pin.first_code()
    assert pin.admits(pin.set_first(code, "246813579"))
    with pytest.raises(PermissionError, match="set already"):
        pin.set_first(code, "1111")
    assert pin.first_code() is None and pin.recovery_code[:4] not in (folder / FILE).read_text()
    assert "246813579" not in (folder / FILE).read_text()
    assert power_on().enter("246813579") and not power_on().resets


def test_wrong_pins_bring_a_growing_wait_that_a_restart_does_not_end(power_on, clock):
    pin = power_on()
    pin.change("2468")
    for _ in range(5):
        with pytest.raises(PermissionError, match="not the PIN"):
            pin.enter("0000")
    pin = power_on()
    for after, tried, why in ((0, "2468", "wait 30"), (31, "0", "not the"), (0, "2468", "wait 60")):
        clock.now += after
        with pytest.raises(PermissionError, match=why):
            pin.enter(tried)
    clock.now += 61
    assert pin.admits(pin.enter("2468"))


def test_a_code_cannot_be_guessed_at_for_long(power_on, clock):
    pin = power_on()
    code = pin.first_code()
    for _ in range(5):
        with pytest.raises(PermissionError, match="not the code"):
            pin.set_first("guess", "1111")
    with pytest.raises(PermissionError, match="too many"):
        pin.set_first(pin.first_code(), "1111")
    clock.now += 601
    with pytest.raises(PermissionError, match="no longer good"):
        pin.set_first(code, "1111")


def test_the_recovery_code_works_once_however_it_is_typed_and_the_reset_is_listed(power_on):
    pin = power_on()
    pin.change("2468")
    code = pin.recovery_code
    for _ in range(9):  # A child's guesses.
        with pytest.raises(PermissionError):
            pin.enter("0000")
    pin = power_on()
    assert pin.admits(pin.recover(f" {code.lower().replace('-', ' ')}", "1111", "Monday"))
    with pytest.raises(PermissionError, match="not the recovery code"):
        pin.recover(code, "2222", "Tuesday")
    assert power_on().resets == ["Monday"] and power_on().enter("1111")


def test_a_recovery_code_is_offered_at_each_sign_in_until_it_is_written_down(power_on):
    power_on().change("2468")
    for offered in (True, False):
        pin = power_on()
        pin.enter("2468")
        assert bool(pin.recovery_code) == offered
        pin.written_down()


def test_a_guess_before_any_pin_is_set_locks_nobody_out(power_on, folder):
    (folder / FILE).write_text('{"failures": 1, "version": 1}')
    assert power_on().first_code()


def test_an_idle_visit_ends(power_on, clock):
    pin = power_on()
    visit = pin.change("2468")
    clock.now += 1700
    assert pin.admits(visit, renew=False)
    clock.now += 200
    assert not pin.admits(visit)


DAMAGE = ["", "{", "[]", "{}", '{"salt": "00", "hash": "00"}', '{"failures": "many"}']


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_made_good_from_its_spare(power_on, folder, damage):
    power_on().change("2468")
    (folder / FILE).write_text(damage)
    assert power_on().first_code() is None and power_on().enter("2468")


@pytest.mark.parametrize("damage", DAMAGE)
def test_with_no_spare_it_is_named_and_the_terminal_is_the_way_in(power_on, folder, run, damage):
    (folder / FILE).write_text(damage)
    pin = power_on()
    with pytest.raises(PermissionError, match=r"pin\.json: is damaged.*tableref pin"):
        pin.enter("2468")
    code = json.loads(run("pin", "--json")[1])["recovery_code"]
    assert pin.first_code() is None
    pin.recover(code, "1111", "Monday")
    assert power_on().enter("1111")
