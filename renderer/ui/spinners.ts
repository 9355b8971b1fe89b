// A running CSS animation wakes the compositor for every frame. Without a GPU, that takes a tenth of a core from the
// command that the spinner is waiting for. So the animation is paused, and a timer advances it a few times a second.
const STEP_MS = 125;

export function animateSpinners(): void {
  const spinners = document.getElementsByClassName('spinning');
  let timer: number | undefined;

  function step(): void {
    for (const animation of [...spinners].flatMap((spinner) => spinner.getAnimations()))
      animation.currentTime = performance.now();
    if (spinners.length > 0) return;
    clearInterval(timer);
    timer = undefined;
  }

  document.addEventListener('animationstart', () => {
    timer ??= window.setInterval(step, STEP_MS);
  });
}
