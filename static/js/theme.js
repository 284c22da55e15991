// A plain script, not a module: it must run before the first paint, or a saved theme would flash.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
