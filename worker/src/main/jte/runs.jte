@import dev.drover.worker.console.web.*
@param Views.RunList page
@template.part.layout(title = "Runs", section = "runs", content = @`
  <div id="live" hx-get="${page.refresh()}" hx-trigger="every 2s" hx-select="#live" hx-swap="outerHTML">
    <header class="title">
      <div>
        <h1>Runs@if(!page.map().isEmpty()) of ${page.map()}@endif</h1>
        <p>Newest first, with those that were started from the command line.</p>
      </div>
    </header>
    <section class="card">
      @template.part.runTable(page.runs(), false)
    </section>
    <p class="buttons">
      @if(!page.newer().isEmpty())<a class="button" id="newer" href="${page.newer()}">Newer</a>@endif
      @if(!page.older().isEmpty())<a class="button" id="older" href="${page.older()}">Older</a>@endif
    </p>
  </div>
`)
