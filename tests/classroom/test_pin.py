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
    code = pin.new_code()
    assert pin.admits(pin.set_by_code(code, "246813579", "today"))
    with pytest.raises(PermissionError, match="no longer good"):
        pin.set_by_code(code, "1111", "today")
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
    code = pin.new_code()
    for _ in range(5):
        with pytest.raises(PermissionError, match="not the code"):
            pin.set_by_code("guess", "1111", "today")
    with pytest.raises(PermissionError, match="too many"):
        pin.set_by_code(pin.new_code(), "1111", "today")
    clock.now += 601
    with pytest.raises(PermissionError, match="no longer good"):
        pin.set_by_code(code, "1111", "today")


def test_resets_are_listed_and_can_be_turned_off(power_on):
    pin = power_on()
    pin.change("2468")
    pin.set_by_code(pin.new_code(), "1111", "Monday")
    code = pin.new_code()
    pin.allow_resets(False)
    with pytest.raises(PermissionError):
        pin.set_by_code(code, "2222", "Tuesday")
    assert (power_on().resets, power_on().new_code()) == (["Monday"], None)


def test_an_idle_visit_ends(power_on, clock):
    pin = power_on()
    visit = pin.change("2468")
    clock.now += 1700
    assert pin.admits(visit, renew=False)
    clock.now += 200
    assert not pin.admits(visit)


def test_a_damaged_file_lets_nobody_in_but_by_a_reset(power_on, folder):
    (folder / FILE).write_text("{")
    pin = power_on()
    with pytest.raises(PermissionError):
        pin.enter("")
    pin.set_by_code(pin.new_code(), "1111", "Monday")
    assert pin.resets == ["Monday"]
