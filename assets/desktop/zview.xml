<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that zview reads and the shared MIME database may lack. CSV is left to spreadsheets. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/3mf">
    <comment>3MF model</comment>
    <glob pattern="*.3mf"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-xyz">
    <comment>XYZ point cloud</comment>
    <glob pattern="*.xyz"/>
  </mime-type>
  <mime-type type="model/x-pts">
    <comment>PTS point cloud</comment>
    <glob pattern="*.pts"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX 3D model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
</mime-info>
