"""The headings under which a command's help lists its options."""

import click

# The flags under each heading. A flag that stands nowhere here is listed last, under OTHER.
SECTIONS = {
    "What to write": ("out", "audience", "format", "language", "title", "date", "templates"),
    "What to judge": ("config", "previous", "tolerance", "absolute-tolerance", "target", "focus"),
    "What was run": ("truth", "scale", "epsilon", "rho", "delta", "algorithm", "dataset"),
    "The noise to check": ("declared-noise", "sensitivity", "noise-scale", "post-processed"),
    "What the columns hold": ("column", "key", "by", "measure", "tune", "ignore"),
    "How the files are written": ("suppressed", "sheet", "decimal", "delimiter", "encoding"),
}
OTHER = "Other options"


class SectionedCommand(click.Command):
    """A command with so many options that its help sorts them under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        entries = {}
        for parameter in self.get_params(ctx):
            entry = parameter.get_help_record(ctx)
            if isinstance(parameter, click.Option) and entry is not None:
                long_flag = max(parameter.opts, key=len)
                entries[long_flag.removeprefix("--")] = entry

        sections = {}
        for heading, flags in SECTIONS.items():
            sections[heading] = [entries.pop(flag) for flag in flags if flag in entries]
        sections[OTHER] = list(entries.values())

        for heading, section in sections.items():
            if section:
                with formatter.section(heading):
                    formatter.write_dl(section)
