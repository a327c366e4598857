"""What only a phone has, as scripts that can answer, refuse, fail and hang in the ways that are documented for it."""

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_4 like Mac OS X) AppleWebKit/605.1.15 Version/18.4 Safari/604.1"
ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36"

# Each call takes the next of `window.outcomes`: "hang", the name of an error, or "ok".
_NEXT = """const next = (answer) => {
  const outcome = window.outcomes.shift();
  if (outcome === "hang") return new Promise(() => {});
  return outcome === "ok" ? Promise.resolve(answer()) : Promise.reject(new DOMException("", outcome));
};"""

SHARE_SHEET = f"""(outcomes) => {{ {_NEXT}
  Object.assign(window, {{outcomes, shared: []}});
  Object.defineProperty(navigator, "userActivation", {{value: {{isActive: true}}, configurable: true}});
  navigator.canShare = () => true;
  navigator.share = ({{files}}) => next(() => void window.shared.push(files[0].name));
}}"""

CAMERA = f"""(outcomes) => {{ {_NEXT}
  window.outcomes = outcomes;
  const scene = document.createElement("canvas");
  setInterval(() => scene.getContext("2d").fillRect(0, 0, 300, 150), 100);
  navigator.mediaDevices.getUserMedia = () => next(() => (window.stream = scene.captureStream()));
}}"""

POSITION = f"""(outcomes) => {{ {_NEXT}
  window.outcomes = outcomes;
  const codes = {{PERMISSION_DENIED: 1, POSITION_UNAVAILABLE: 2, TIMEOUT: 3}};
  navigator.geolocation.getCurrentPosition = (give, refuse) =>
    next(() => ({{coords: {{latitude: 45.5, longitude: 4.75, accuracy: 9}}}}))
      .then(give, ({{name}}) => refuse({{...codes, code: codes[name]}}));
}}"""

# Every write is held open for up to 150 ms, and reads wait behind it.
SLOW_STORAGE = """{
  const begin = IDBDatabase.prototype.transaction;
  let count = 0;
  IDBDatabase.prototype.transaction = function (...given) {
    const transaction = begin.apply(this, given);
    const until = performance.now() + ((count++ * 67) % 150);
    const store = transaction.objectStore(transaction.objectStoreNames[0]);
    const hold = () => {
      if (performance.now() < until) store.count("").onsuccess = hold;
    };
    if (transaction.mode === "readwrite") hold();
    return transaction;
  };
}"""

# `closeDatabases()` does what iOS does to a page in the background: no event tells of it.
CLOSING_STORAGE = """{
  const begin = IDBDatabase.prototype.transaction, used = new Set();
  IDBDatabase.prototype.transaction = function (...given) {
    used.add(this);
    return begin.apply(this, given);
  };
  window.closeDatabases = () => used.forEach((database) => database.close());
}"""
