"""Shufflers, sittings, recordings and their corrections."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("PRAGMA application_id = 0x52464C42")
    op.create_table(
        "shufflers",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, nullable=False, unique=True),
        sa.Column("habits", sa.Text, nullable=False),
    )
    op.create_table(
        "sittings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "shuffler_id", sa.Integer, sa.ForeignKey("shufflers.id"), nullable=False, index=True
        ),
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
    op.create_table(
        "recordings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "sitting_id", sa.Integer, sa.ForeignKey("sittings.id"), nullable=False, index=True
        ),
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
        sa.CheckConstraint(
            "(pattern IS NOT NULL) + (cut IS NOT NULL) + (end_order IS NOT NULL) = 1",
            name="one_kind",
        ),
        sa.CheckConstraint("(start_order IS NULL) = (end_order IS NULL)", name="both_orders"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "corrections",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "recording_id", sa.Integer, sa.ForeignKey("recordings.id"), nullable=False, index=True
        ),
        sa.Column("corrected_at", sa.DateTime, nullable=False),
        sa.Column("change", sa.Text, nullable=False),
        sa.Column("typed_before", sa.Text, nullable=False),
    )
