// Noticing that whoever was at the page may have left, and someone else sat down.
"use strict";

const LONG_PAUSE = 5 * 60 * 1000;

// Calls `leave`, which must show another section, if nothing is pressed for a long time before
// `signal` aborts.
function afterLongPause(leave, signal) {
  let lastPress = Date.now();
  const isOver = () => Date.now() - lastPress >= LONG_PAUSE;
  const timer = setInterval(() => isOver() && leave(), 1000);
  signal.addEventListener("abort", () => clearInterval(timer));

  // Timers stop while a device sleeps, so a press can come first. It must not reach its button.
  const onPress = (event) => {
    if (isOver()) {
      event.stopPropagation();
      leave();
    }
    lastPress = Date.now();
  };
  addEventListener("click", onPress, { capture: true, signal });
}
