/** A repository with work that exists nowhere else: branches, tags, stashes, staged and unstaged edits. */
export function busyRepository(disk, name = 'game') {
  const top = disk.repository(name);
  disk.sh(
    `mkdir src; echo code > src/a.c; printf '.env\\n' > .gitignore; git add .; git commit -qm second; git tag -a v1 -m one
     git switch -qc side; echo side > side.txt; git add .; git commit -qm side; git branch nested/topic; git switch -q main
     git gc -q; echo loose > loose.txt; git add .; git commit -qm loose; git tag light
     for n in 1 2 3; do echo stash $n > src/a.c; git stash -q -m "stash $n"; done
     echo staged > src/a.c; git add src/a.c; echo unstaged >> src/a.c; echo KEY=1 > .env`,
    top,
  );
  return top;
}
