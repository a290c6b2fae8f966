name="Harbour"
