# Where this Python imports from, how it prints, and how it starts jobs. It comes before any plan.

from biasvar.pipeline import forks, interpreter
from biasvar.pipeline.warm import WARM
from biasvar.terminal import print_any_character

forks.collect_seldom()
print_any_character()
interpreter.drop_from_path(interpreter.DEPLOYMENTS, str(workflow.basedir))
interpreter.start_jobs_here(forked=workflow.is_main_process)
if workflow.is_main_process and not workflow.output_settings.dryrun:
    WARM.begin_early(bool(config.get("allow")))
