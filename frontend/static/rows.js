// Builds the page's elements. Names from tags only ever go in as text.

import { trackUrl } from "./api.js";
import { play } from "./player.js";

const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const href = (parameters) => `?${new URLSearchParams(parameters)}`;

export const counted = (count) => `${count.toLocaleString()} track${count === 1 ? "" : "s"}`;

function length(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function trackRow(track, list) {
  const row = fromTemplate("track-row");
  const part = (name) => row.querySelector(`.${name}`);
  row.dataset.id = track.id;
  row.dataset.mood = track.mood ?? "";
  part("title").textContent = track.title;
  part("credit").textContent = [track.artist, track.album, track.year].filter(Boolean).join(" · ");
  part("words").textContent = track.sound_tags.slice(0, 3).join(", ");
  part("mood").textContent = track.mood ?? "";
  part("length").textContent = track.duration_s === null ? "" : length(track.duration_s);
  part("like").href = href({ like: track.id });
  part("play").ariaLabel = `Play ${track.title}`;
  part("play").addEventListener("click", () => play(track, list));
  const cover = row.querySelector("img");
  cover.addEventListener("error", () => cover.remove());
  cover.src = trackUrl(track, "cover");
  return row;
}

export function moodCard(mood) {
  const card = fromTemplate("mood-card");
  card.href = href({ q: mood.query });
  card.dataset.mood = mood.name;
  card.querySelector("strong").textContent = mood.name;
  card.querySelector("span").textContent = counted(mood.count);
  return card;
}

export function genreChip(genre) {
  const chip = document.createElement("a");
  chip.href = href({ q: genre.query });
  chip.textContent = genre.name;
  chip.title = counted(genre.count);
  return chip;
}
