"""A player's menu, as a reader uses it."""


def in_menu(root, name):
    """Open the menu of a player, or of a page's only one, and return a control by its name."""
    button = root.get_by_role("button", name="Menu", exact=True)
    if button.get_attribute("aria-expanded") == "false":
        button.click()
    menu = root.locator(".lk-menu")
    return menu.get_by_role("button", name=name).or_(menu.get_by_role("combobox", name=name))
