"""The tables as queries see them. In a file, only `migrations/` creates or changes them."""

import sqlalchemy as sa

# SQLite changes a table by rebuilding it, and a rebuild drops constraints that have no name.
metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

shufflers = sa.Table(
    "shufflers",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("name_key", sa.Text, nullable=False, unique=True),
    sa.Column("habits", sa.Text, nullable=False),
)

sittings = sa.Table(
    "sittings",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("shuffler_id", sa.ForeignKey("shufflers.id"), nullable=False, index=True),
    sa.Column("cards", sa.Integer, nullable=False),
    sa.Column("date", sa.Date),
    sa.Column("deck", sa.Text),
    sa.Column("technique", sa.Text),
    sa.Column("top_hand", sa.Text),
    sa.Column("notes", sa.Text),
    sa.Column("simulated", sa.Boolean, nullable=False),
    sa.CheckConstraint("cards > 0", name="cards"),
    sqlite_autoincrement=True,
)

recordings = sa.Table(
    "recordings",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("sitting_id", sa.ForeignKey("sittings.id"), nullable=False, index=True),
    sa.Column("key", sa.Text, nullable=False, index=True),
    sa.Column("typed", sa.Text, nullable=False),
    sa.Column("reading", sa.Text, nullable=False),
    sa.Column("pattern", sa.Text),
    sa.Column("separated", sa.Boolean, nullable=False),
    sa.Column("cut", sa.Integer),
    sa.Column("start_order", sa.Text),
    sa.Column("end_order", sa.Text),
    sa.Column("riffles", sa.Integer, nullable=False),
    sa.Column("note", sa.Text),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
    sa.Column("removed_at", sa.DateTime),
    sa.Column("source", sa.Text),
    sa.Column("imported_as", sa.Text),
    sa.Column("edits", sa.Integer, nullable=False),
    sa.Column("position", sa.Float),
    sa.Column("shuffle", sa.Text, nullable=False, server_default="riffle"),
    sa.Column("packets", sa.Text),
    sa.CheckConstraint(
        "(pattern IS NOT NULL) + (cut IS NOT NULL) + (end_order IS NOT NULL) "
        "+ (packets IS NOT NULL) = 1",
        name="one_kind",
    ),
    sa.CheckConstraint("(start_order IS NULL) = (end_order IS NULL)", name="both_orders"),
    sqlite_autoincrement=True,
)

corrections = sa.Table(
    "corrections",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("recording_id", sa.ForeignKey("recordings.id"), nullable=False, index=True),
    sa.Column("corrected_at", sa.DateTime, nullable=False),
    sa.Column("change", sa.Text, nullable=False),
    sa.Column("typed_before", sa.Text, nullable=False),
)
