// Like a password manager, shows a frame of its own while a field has the focus.
function showMenu() {
  const menu = document.createElement("iframe");
  menu.src = chrome.runtime.getURL("menu.html");
  menu.style.display = "block";
  menu.onload = () => menu.setAttribute("data-loaded", "yes");
  document.body.append(menu);
  return menu;
}

if (document.body.hasAttribute("data-pinned")) showMenu();
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches("input")) return;
  const menu = showMenu();
  target.addEventListener("blur", () => menu.remove(), { once: true });
});
