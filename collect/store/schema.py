"""The tables as queries see them. Only the revisions in `migrations/` create or change them."""

from sqlalchemy import (
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
)

# SQLite changes a table by rebuilding it, and a rebuild drops constraints that have no name.
metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

shufflers = Table(
    "shufflers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    Column("habits", Text, nullable=False),
)

sittings = Table(
    "sittings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("shuffler_id", ForeignKey("shufflers.id"), nullable=False, index=True),
    Column("cards", Integer, nullable=False),
    Column("date", Date),
    Column("deck", Text),
    Column("technique", Text),
    Column("top_hand", Text),
    Column("notes", Text),
    Column("simulated", Boolean, nullable=False),
    CheckConstraint("cards > 0", name="cards"),
    sqlite_autoincrement=True,
)

recordings = Table(
    "recordings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("sitting_id", ForeignKey("sittings.id"), nullable=False, index=True),
    Column("key", Text, nullable=False, index=True),
    Column("typed", Text, nullable=False),
    Column("reading", Text, nullable=False),
    Column("pattern", Text),
    Column("separated", Boolean, nullable=False),
    Column("cut", Integer),
    Column("start_order", Text),
    Column("end_order", Text),
    Column("riffles", Integer, nullable=False),
    Column("note", Text),
    Column("recorded_at", DateTime, nullable=False),
    Column("removed_at", DateTime),
    Column("source", Text),
    Column("imported_as", Text),
    Column("edits", Integer, nullable=False),
    Column("position", Float),
    CheckConstraint(
        "(pattern IS NOT NULL) + (cut IS NOT NULL) + (end_order IS NOT NULL) = 1",
        name="one_kind",
    ),
    CheckConstraint("(start_order IS NULL) = (end_order IS NULL)", name="both_orders"),
    sqlite_autoincrement=True,
)

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("recording_id", ForeignKey("recordings.id"), nullable=False, index=True),
    Column("corrected_at", DateTime, nullable=False),
    Column("change", Text, nullable=False),
    Column("typed_before", Text, nullable=False),
)
