"""What an open page asks, to learn whether it is out of date and what else is being worked on."""

from fastapi import APIRouter

from rifflelab.web.site import Here, Queried, fragment

router = APIRouter()


@router.get("/changes")
def changes(site: Here, said: Queried) -> dict[str, object]:
    """The page says what it was made from: the store `as-of` then, and the `job` that it shows."""
    job, changed = site.jobs.kept(said.get("job", "")), None
    if job and job.request.only_shuffler:
        is_old = job.has_old_recordings
    else:
        is_old = said.get("as-of") != site.as_of
    if is_old:
        changed = "recordings"
    elif job and job.has_old_proofs:
        changed = "proof"
    working = fragment("elsewhere.html", working=site.jobs.unfinished(), job=job)
    return {"changed": changed, "working": working}
