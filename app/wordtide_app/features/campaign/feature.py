"""The sidebar section, the page and the menu commands of a campaign."""

from wordtide import Project, StoredCampaign
from wordtide_app.features.base import Command, CommandContext, Feature, needs_result
from wordtide_app.features.campaign.page import CampaignPage
from wordtide_app.features.campaign.wizard import CampaignWizard
from wordtide_app.jobs import Job, project_job
from wordtide_app.widgets.dialogs import ask_folder


def _import_judgments(context: CommandContext) -> Job | None:
    title = "A folder of judged pairs of passages, laid out as the published Word Usage Graphs (DWUG) are"
    if folder := ask_folder(context.window, title):
        return project_job("Reading judgments", context.project.path, 8, Project.import_judgments, folder=folder)
    return None


CAMPAIGN = Feature(
    StoredCampaign,
    "Annotation",
    lambda campaign, project, commands: CampaignPage(campaign, commands),
    Command(
        "annotate",
        "Annotate",
        "&Start a campaign…",
        lambda context: CampaignWizard(context.window, context.project, context.shown_result),
        needs_result("corpus", "model"),
    ),
    Command(
        "import_judgments",
        "Annotate",
        "Import published &judgments…",
        _import_judgments,
        lambda context: context.open_project,
    ),
)
