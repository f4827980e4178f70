@import dev.drover.worker.console.web.Show
@param String name
<span class="pill ${name}">${Show.caption(name)}</span>
