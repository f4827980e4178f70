@import dev.drover.worker.console.RunView
@import dev.drover.worker.console.web.Show
@param RunView run
<svg class="bar" viewBox="0 0 1000 10" preserveAspectRatio="none" role="img" aria-label="${Show.progress(run)}">
  @for(Show.Stretch stretch : Show.bar(run.summary()))
    <rect class="${stretch.state()}" x="${stretch.from()}" width="${stretch.width()}" height="10"></rect>
  @endfor
</svg>
