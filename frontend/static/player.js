// Plays a track, and then the rest of the list that it was chosen from.

import { trackUrl } from "./api.js";

const bar = document.getElementById("player");
const audio = bar.querySelector("audio");
const detail = document.getElementById("now-detail");
let queue = [];
let current = null;

export function play(track, list, startS = 0) {
  [current, queue] = [track, list];
  bar.hidden = false;
  document.getElementById("now-title").textContent = track.title;
  detail.textContent = track.artist ?? "";
  audio.src = trackUrl(track, "audio");
  audio.currentTime = startS;
  audio.play().catch(() => {}); // The error event says why.
  markPlaying();
}

export function markPlaying() {
  for (const row of document.querySelectorAll("#tracks li")) {
    row.ariaCurrent = row.dataset.id === current?.id ? "true" : null;
  }
}

audio.addEventListener("ended", () => {
  const next = queue.slice(queue.indexOf(current) + 1).find((track) => track.has_audio);
  if (next) play(next, queue);
});

audio.addEventListener("error", async () => {
  const { codec } = current;
  const found = await fetch(audio.src, { method: "HEAD" }).then((reply) => reply.ok, () => false);
  detail.textContent = found
    ? `This browser cannot play ${codec.toUpperCase()} files.`
    : "The file cannot be reached. Is its drive connected?";
});
