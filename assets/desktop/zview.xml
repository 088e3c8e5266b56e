<?xml version="1.0" encoding="UTF-8"?>
<!-- The one format that zview reads and the shared MIME database lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
